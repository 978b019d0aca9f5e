// What a lesson's text does without the engine: questions, and phrases that point into widgets.

function connectQuestion(question: HTMLElement): void {
  const options = question.querySelectorAll<HTMLButtonElement>(".options button");
  for (const option of options) {
    option.addEventListener("click", () => {
      for (const other of options) other.setAttribute("aria-pressed", String(other === option));
      const isRight = "right" in option.dataset;
      const verdict = question.querySelector(".verdict");
      verdict?.setAttribute("class", `verdict ${isRight ? "right" : "wrong"}`);
      verdict?.replaceChildren(isRight ? "Right" : "Not quite");
      question.classList.add("answered");
    });
  }
}

function connectPointer(phrase: HTMLElement): void {
  const widget = document.getElementById(phrase.dataset["widget"] ?? "");
  if (!widget) return;
  const { step, states = "[]" } = phrase.dataset;
  const names = JSON.parse(states) as string[];
  let isPointing = false;
  const point = (isOn: boolean) => () => {
    isPointing = isOn;
    for (const shape of widget.querySelectorAll<SVGElement>("[data-name]")) {
      shape.toggleAttribute("data-pointed", isOn && names.includes(shape.dataset["name"] ?? ""));
    }
  };
  // A widget that wakes replaces its shapes.
  widget.addEventListener("discern-step", () => {
    if (isPointing) requestAnimationFrame(point(true));
  });
  for (const type of ["mouseenter", "focus", "click"]) phrase.addEventListener(type, point(true));
  phrase.addEventListener("blur", point(false));
  // After a click the page may scroll away from under the mouse; the highlight then stays.
  phrase.addEventListener("mouseleave", () => {
    if (document.activeElement !== phrase) point(false)();
  });
  phrase.addEventListener("click", (event) => {
    event.preventDefault();
    widget.scrollIntoView({ block: "nearest" });
    if (step === undefined) return;
    widget.dataset["step"] = step;
    widget.dispatchEvent(new CustomEvent("discern-step-wanted"));
  });
}

/** A shape such as a subformula highlights the states that it lists, while it has the pointer or the focus. */
function pointFrom(isOn: boolean): (event: Event) => void {
  return ({ target }) => {
    const source = target instanceof Element ? target.closest<SVGElement>("[data-points]") : null;
    const names = new Set(JSON.parse(source?.dataset["points"] ?? "[]") as string[]);
    for (const shape of source?.closest(".stage")?.querySelectorAll<SVGElement>("[data-name]") ?? []) {
      shape.toggleAttribute("data-pointed", isOn && names.has(shape.dataset["name"] ?? ""));
    }
  };
}

export function connectProse(): void {
  for (const type of ["mouseover", "focusin"]) document.addEventListener(type, pointFrom(true));
  for (const type of ["mouseout", "focusout"]) document.addEventListener(type, pointFrom(false));
  document.querySelectorAll<HTMLElement>(".question").forEach(connectQuestion);
  document.querySelectorAll<HTMLElement>("a[data-widget]").forEach(connectPointer);
  // Following the link would put #content in the address, in place of the lab's run.
  document.querySelector(".skip")?.addEventListener("click", (event) => {
    event.preventDefault();
    document.getElementById("content")?.focus();
  });
}
