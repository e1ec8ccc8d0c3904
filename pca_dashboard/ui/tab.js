// The browser tab's part: it keeps the visit, shows its link, and holds back two kinds of hurried click.
// sessionStorage belongs to one tab, so the next person who opens a new tab finds nothing.
const KEY = "pca-dashboard";
const EDIT_PATIENCE_MS = 1500;

export default function ({ data, setTriggerValue }) {
  const tab = (window.pcaTab ??= watchConnection(watchClicks()));
  if (data.room) watchRoom(data.room, setTriggerValue);
  if (tab.latest?.session === data.session && tab.latest.run > data.run) return; // two copies can arrive together
  tab.latest = data;
  tab.wake = () => setTriggerValue("found", Date.now());
  tab.editedAt = 0;
  if (tab.uploading) closeMenu(); // only now, since the menu shows how the upload goes
  tab.uploading = false;
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  if (data.asking && (data.waiting || (kept && kept.session !== data.session))) {
    // A link that was just opened wins over the kept view. A reload, Back or a new connection must not.
    const opened = !tab.served && performance.getEntriesByType("navigation")[0]?.type === "navigate";
    setTriggerValue("found", { visit: kept?.visit ?? "", opened: opened && kept?.link !== location.search.slice(1) });
    return;
  }
  tab.served = true;
  // Streamlit would add an entry to the history for each change, and Back would then lead nowhere.
  history.replaceState(history.state, "", `${location.pathname}?${data.link}`);
  sessionStorage.setItem(KEY, JSON.stringify({ session: data.session, visit: data.visit, link: data.link }));
}

// After a break the browser may join an empty session and still show the old page, whose next click would be lost.
function watchConnection(tab) {
  const app = document.querySelector(".stApp");
  const observer = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && tab.wake());
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return tab;
}

// On a phone the menu would stay open, and cover the page or the file that was chosen from it.
function closeMenu() {
  const button = document.querySelector(".stSidebar[data-collapsed=false] [data-testid=stSidebarCollapseButton] button");
  if (innerWidth < 768) button?.click();
}

function watchClicks() {
  const tab = { editedAt: 0, typing: false, uploading: false };
  addEventListener("click", ({ target }) => target.closest?.("[data-testid=stSidebarNavLink]") && setTimeout(closeMenu), true);
  addEventListener("change", ({ target }) => (tab.uploading = target.matches(".stSidebar input[type=file]")), true);
  const isSettled = () =>
    performance.now() - tab.editedAt > EDIT_PATIENCE_MS && document.querySelector("[data-test-script-state=notRunning]");
  addEventListener("input", () => (tab.typing = true), true);
  addEventListener("focusout", () => {
    if (tab.typing) [tab.typing, tab.editedAt] = [false, performance.now()];
  }, true);
  addEventListener("click", async (event) => {
    const button = event.target.closest?.(":is(.stButton, .stFormSubmitButton, .stDownloadButton) button");
    if (!button || !event.isTrusted || button.closest(".st-key-undo, .st-key-redo")) return;
    // The first click of a double click has often changed what the button means.
    if (event.detail > 1) return event.stopPropagation();
    if (!button.closest(".stDownloadButton") || isSettled()) return;
    // A download must hold what was just typed or chosen, so it waits for the server's answer to that.
    event.stopPropagation();
    const name = [...button.closest(".stElementContainer").classList].find((each) => each.startsWith("st-key-"));
    while (!isSettled()) await new Promise((done) => setTimeout(done, 50));
    document.querySelector(`.${name} button`)?.click();
  }, true);
  return tab;
}
