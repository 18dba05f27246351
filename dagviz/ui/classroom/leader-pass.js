// Keeps the leader's pass in a cookie, which the next session reads after a reload. One that has ended is removed.
export default function ({ data: [{ name, pass, valid }] }) {
  // Another tab may have got a new pass since.
  if (!valid && !document.cookie.split("; ").includes(`${name}=${pass}`)) return;
  const folder = location.pathname.replace(/\/[^/]*$/, "") || "/";
  const flags = `${valid ? "" : "; Max-Age=0"}${location.protocol === "https:" ? "; Secure" : ""}`;
  document.cookie = `${name}=${pass}; Path=${folder}; SameSite=Strict${flags}`;
}
