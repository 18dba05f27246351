// Notes when a page has asked for a run and heard nothing yet. Until it does, Streamlit calls itself idle.
{
  const RERUN_SCRIPT = (11 << 3) | 2; // the first byte of that BackMsg
  const send = WebSocket.prototype.send;
  const answered = () => (window.unansweredSince = undefined);
  WebSocket.prototype.send = function (message) {
    if (message[0] === RERUN_SCRIPT) {
      window.unansweredSince = performance.now();
      for (const event of ["message", "close"]) this.addEventListener(event, answered);
    }
    send.call(this, message);
  };
}
