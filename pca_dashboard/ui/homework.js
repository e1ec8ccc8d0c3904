// A student's answer sheet. It follows forms.js.
export default function ({ data, parentElement }) {
  const box = parentElement.querySelector(".plain-forms");
  box.data = data;
  box.draw ??= plainForms(box, () => `class-homework?lang=${box.data.lang}`, () => box.data.failure);
  box.draw(data.html);
}
