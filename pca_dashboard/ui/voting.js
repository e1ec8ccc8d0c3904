// Follows the class over plain HTTP, which costs the server far less than a run of the page.
// The first line of the news is for everyone. The second counts the ballots, for the teacher's bars.
export default function ({ data, setTriggerValue }) {
  const listener = (window.pcaNews ??= {});
  Object.assign(listener, { data, setTriggerValue });
  listener.started ??= listen(listener);
}

async function listen(listener) {
  const ballot = ballotBox(() => `class-vote?lang=${listener.data.lang}`);
  for (let shown; ; await new Promise((done) => setTimeout(done, listener.data.is_teacher ? 700 : 2000))) {
    if (document.hidden) continue;
    try {
      const news = await ask("class-news");
      const { is_teacher, lang, news: known } = listener.data;
      const part = (text) => (is_teacher ? text : text.split("\n")[0]);
      if (known && part(news) !== part(known)) listener.setTriggerValue("heard", Date.now());
      if (!is_teacher && shown !== lang + part(news)) await ballot.refresh();
      shown = lang + part(news);
    } catch {
      // The server is away. Streamlit says so, and the next round tries again.
    }
  }
}

async function ask(address, options) {
  const response = await fetch(address, { signal: AbortSignal.timeout?.(5000), ...options });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

function ballotBox(address) {
  const box = document.querySelector(".stApp").appendChild(document.createElement("div"));
  const dialog = () => box.querySelector("dialog");
  let drawn = "";
  const draw = (html) => {
    if (html === drawn) return; // which keeps an answer that is half typed
    const hidden = dialog()?.open === false && dialog().id;
    box.innerHTML = drawn = html;
    if (html && dialog().id !== hidden) dialog().showModal();
  };
  box.className = "ballot";
  box.onclick = ({ target }) => void (target.matches(".back") && dialog().showModal());
  box.onsubmit = async (event) => {
    if (!event.target.matches(".answer")) return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(event.target));
    if (event.submitter?.name) body.set("answer", event.submitter.value);
    draw(await ask(address(), { method: "POST", body }));
  };
  return { refresh: async () => draw(await ask(address())) };
}
