// Follows the class over plain HTTP, which costs the server far less than a run of the page. It follows forms.js.
// The first line of the news is for everyone. The second counts the ballots, for the teacher's bars.
export default function ({ data, setTriggerValue }) {
  const listener = (window.pcaNews ??= {});
  Object.assign(listener, { data, setTriggerValue });
  listener.started ??= listen(listener);
}

async function listen(listener) {
  const address = () => `class-vote?lang=${listener.data.lang}`;
  const draw = ballotBox(address, () => listener.data.failure);
  for (let shown; ; await new Promise((done) => setTimeout(done, listener.data.is_teacher ? 700 : 2000))) {
    if (document.hidden) continue;
    try {
      const news = await ask("class-news");
      const { is_teacher, lang, news: known } = listener.data;
      const part = (text) => (is_teacher ? text : text.split("\n")[0]);
      if (known && part(news) !== part(known)) listener.setTriggerValue("heard", Date.now());
      if (!is_teacher && shown !== lang + part(news)) draw(await ask(address()));
      shown = lang + part(news);
    } catch {
      // The server is away. Streamlit says so, and the next round tries again.
    }
  }
}

function ballotBox(address, failure) {
  const box = document.querySelector(".stApp").appendChild(document.createElement("div"));
  const open = (closed) => box.querySelector(`dialog:not([id="${closed}"])`)?.showModal();
  box.className = "ballot plain-forms";
  box.onclick = ({ target }) => void (target.matches(".back") && open());
  return plainForms(box, address, failure, open);
}
