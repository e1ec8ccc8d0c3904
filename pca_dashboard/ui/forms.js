// Plain forms in a box. Each is posted to `address()`, and the server answers with all that the box then shows.
function plainForms(box, address, failure, onDrawn) {
  let drawn = "";
  let queue = Promise.resolve(); // one request at a time, so that an older answer cannot replace a newer one
  const fields = () => [...box.querySelectorAll("[name=answer]:is(input)")];
  const id = (field) => `${field.form.elements[0].value} ${field.type === "radio" ? field.value : ""}`;

  function draw(html) {
    if (html === drawn) return;
    const earlier = new Map(fields().map((field) => [id(field), field]));
    const focused = document.activeElement;
    const wasClosed = box.querySelector("dialog:not([open])")?.id;
    box.innerHTML = drawn = html;
    onDrawn?.(wasClosed);
    for (const field of fields()) {
      const old = earlier.get(id(field));
      if (old && old.value !== old.defaultValue) field.value = old.value; // what is typed and not yet sent stays
      if (old && old.checked !== old.defaultChecked) field.checked = old.checked;
      if (old === focused) field.focus();
    }
  }

  box.onsubmit = (event) => {
    const { target: form, submitter } = event;
    if (form.method === "dialog") return;
    event.preventDefault();
    const [question, body] = [form.elements[0].value, new URLSearchParams(new FormData(form))];
    if (submitter?.name) body.set(submitter.name, submitter.value);
    const tell = () => {
      const text = Object.assign(document.createElement("p"), { className: "text refusal", textContent: failure() });
      [...box.querySelectorAll("form")].find((each) => each.elements[0].value === question)?.append(text);
      drawn = undefined;
    };
    box.querySelector(".refusal")?.remove();
    queue = queue.then(() => ask(address(), { method: "POST", body })).then(draw, tell);
  };
  return draw;
}

async function ask(address, options) {
  const response = await fetch(address, { signal: AbortSignal.timeout?.(15000), ...options });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}
