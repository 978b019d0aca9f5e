// A cached page may name the assets of a version that is gone. This script has no version of its
// own, so it still loads, and fetches the page that the server has now.

async function recover(): Promise<void> {
  const boot = document.querySelector('script[src$="boot.js"]')?.getAttribute("src") ?? "";
  const current = await fetch(location.href, { cache: "reload" });
  if (current.ok && !(await current.text()).includes(boot)) location.reload();
}

const attempt = (): void => void recover().catch(() => undefined);
if (!("discernHost" in globalThis)) attempt();
addEventListener("discern-failed", attempt);

export {};
