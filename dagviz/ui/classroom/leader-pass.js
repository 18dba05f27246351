// Keeps the leader's pass in a cookie, which the next session reads after a reload. An empty one removes it.
export default function ({ data: [{ name, pass }] }) {
  const folder = location.pathname.replace(/\/[^/]*$/, "") || "/";
  const flags = `${pass ? "" : "; Max-Age=0"}${location.protocol === "https:" ? "; Secure" : ""}`;
  document.cookie = `${name}=${pass}; Path=${folder}; SameSite=Strict${flags}`;
}
