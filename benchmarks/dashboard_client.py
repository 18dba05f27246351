"""A tab without a browser: it speaks Streamlit's websocket protocol, and keeps what the page would show."""

import json
import threading
import time
import uuid
from typing import Any

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from dagviz.io.scenarios import link_text
from dagviz.models.scenario import Scenario

PATIENCE = 180
_ENDINGS = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


class Client:
    def __init__(self, address: str, scenario: Scenario):
        self._socket = connect(
            f"{address.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit"],
            open_timeout=PATIENCE,
            ping_interval=None,
            max_size=None,
            max_queue=None,
            proxy=None,
        )
        self._address, self._session = address, ""
        self._query, self._page, self._page_hash = f"s={link_text(scenario)}", "", ""
        self._elements: dict[tuple[int, ...], Element] = {}
        self._timer: tuple[float, str] | None = None
        """The interval and name of a fragment that asks to be run again."""
        self.errors: list[str] = []

    def close(self) -> None:
        self._socket.close()

    def ask_for(self, page: str) -> None:
        self._page, self._page_hash = "" if page == "start" else page, ""
        self._send()

    def open(self, page: str) -> "Client":
        self.ask_for(page)
        return self._read_run()

    def trigger(self, key: str, event: str, value: Any) -> "Client":
        """What a component's setTriggerValue does."""
        name = f"$$STREAMLIT_INTERNAL_KEY_{self._component(key).id}__events"
        payload = json.dumps([{"event": event, "value": value}])
        self._send(WidgetState(id=name, json_trigger_value=payload))
        return self._read_run()

    def upload(self, name: str, content: bytes) -> "Client":
        """Give a file to the page's uploader."""
        uploaders = (each.file_uploader for each in self._elements.values() if each.HasField("file_uploader"))
        state, identity = WidgetState(id=next(uploaders).id), str(uuid.uuid4())
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self._address}/_stcore/health").cookies["_streamlit_xsrf"]
            url = f"{self._address}/_stcore/upload_file/{self._session}/{identity}"
            http.put(url, files={"file": (name, content)}, headers={"X-Xsrftoken": token}).raise_for_status()
        state.file_uploader_state_value.uploaded_file_info.add(file_id=identity, name=name, size=len(content))
        self._send(state)
        return self._read_run()

    def click(self, label: str) -> "Client":
        buttons = (element.button for element in self._elements.values())
        button = next(button for button in buttons if button.label.startswith(label))
        self._send(WidgetState(id=button.id, trigger_value=True))
        return self._read_run()

    def shows(self, text: str) -> bool:
        return any(text in str(element) for element in self._elements.values())

    def follow(self, until: threading.Event | None = None) -> "Client":
        """Rerun a live view at its own pace, until it has ended or the event is set."""
        deadline = time.monotonic() + PATIENCE
        while self._timer and not (until and until.is_set()):
            assert time.monotonic() < deadline, f"the {self._page} page never came to rest"
            interval, fragment = self._timer
            time.sleep(interval)
            self._send(fragment=fragment)
            self._read_run()
        return self

    def data(self, key: str) -> dict[str, Any]:
        """What the component with this key was given."""
        return json.loads(self._component(key).json)[0]

    def _component(self, key: str) -> Any:
        components = (element.bidi_component for element in self._elements.values())
        return next(component for component in components if component.id.endswith(f"-{key}"))

    def _send(self, *widgets: WidgetState, fragment: str = "") -> None:
        request = BackMsg()
        rerun = request.rerun_script
        rerun.query_string, rerun.page_name, rerun.page_script_hash = self._query, self._page, self._page_hash
        rerun.fragment_id, rerun.is_auto_rerun = fragment, bool(fragment)
        rerun.widget_states.widgets.extend(widgets)
        self._socket.send(request.SerializeToString())

    def _read_run(self) -> "Client":
        deadline = time.monotonic() + PATIENCE
        while True:
            message = ForwardMsg.FromString(self._socket.recv(deadline - time.monotonic()))
            if message.HasField("script_finished") and message.script_finished in _ENDINGS:
                return self
            self._hear(message)

    def _hear(self, message: ForwardMsg) -> None:
        if message.HasField("new_session") and not message.metadata.run.fragment_ids:
            self._elements, self._timer = {}, None
            self._session = message.new_session.initialize.session_id
        elif message.HasField("navigation"):
            self._page_hash = message.navigation.page_script_hash
        elif message.HasField("auto_rerun"):
            self._timer = message.auto_rerun.interval, message.auto_rerun.fragment_id
        elif message.HasField("page_not_found"):
            self.errors.append(f"{self._page}: not found")
        elif message.delta.HasField("new_element"):
            element = self._elements[tuple(message.metadata.delta_path)] = message.delta.new_element
            if element.HasField("exception") or element.alert.format == Alert.ERROR:
                self.errors.append(f"{self._page}: {element.exception.message or element.alert.body}")
