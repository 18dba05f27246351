// Keeps the scenario in the address bar, and the tab's last good link for when a bad one is opened.
const MEMORY = "dagviz-link";

export default function ({ data: [data], setTriggerValue }) {
  if (data.recover) return setTriggerValue("earlier", sessionStorage.getItem(MEMORY) ?? "");
  const address = new URL(location.href);
  address.search = data.link ? `?${data.parameter}=${data.link}` : "";
  if (address.href !== location.href) history.replaceState(history.state, "", address);
  sessionStorage.setItem(MEMORY, data.link ?? "");
}
