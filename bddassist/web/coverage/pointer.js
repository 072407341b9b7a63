// Lets Streamlit's static Graphviz picture be selected, dragged and zoomed, and the tiles be picked.
const PICTURE = ".st-key-coverage-picture";
const ELEMENT = `${PICTURE} :is(.node, .edge)`;
const SMALLEST_FIT = 0.8; // below this the labels cannot be read, so the picture scrolls
let zoom = 1;

export default function ({ data: selected, setTriggerValue }) {
  const listening = new AbortController();
  const on = (type, handle, options) =>
    document.addEventListener(type, handle, { ...options, signal: listening.signal });

  function dress() {
    const frame = document.querySelector(PICTURE);
    const svg = frame?.querySelector(".stGraphVizChart svg");
    if (!svg?.viewBox.baseVal?.width) return;
    const natural = (svg.viewBox.baseVal.width * 4) / 3;
    const fit = Math.min(1, Math.max(SMALLEST_FIT, (frame.clientWidth - 20) / natural));
    frame.style.setProperty("--width", `${natural * fit * zoom}px`);
    for (const element of frame.querySelectorAll(".node, .edge")) {
      element.classList.toggle("selected", element.id === selected);
      element.setAttribute("tabindex", "0");
      element.setAttribute("role", "button");
      element.setAttribute("aria-label", described(element)); // redrawing needs the title as it is
    }
  }

  // Graphviz titles an element with its id, or with those of its two ends.
  function described(element) {
    const words = (each) => [...(each?.querySelectorAll("text") ?? [])].map((line) => line.textContent.trim()).join(" ");
    const ends = element.querySelector("title")?.textContent.split("->") ?? [];
    const [source, target] = ends.map((id) => words(document.getElementById(id)));
    return target === undefined ? words(element) : `${source} → ${words(element)} → ${target}`;
  }

  function pick({ target }) {
    const tile = target.closest("[data-feature]");
    const element = target.closest(ELEMENT);
    if (tile) setTriggerValue("picked", `feature:${tile.dataset.feature}`);
    if (element) setTriggerValue("picked", `element:${element.id}`);
  }

  function zoomBy(factor) {
    zoom = Math.min(3, Math.max(0.2, zoom * factor));
    dress();
  }

  on("click", (event) => {
    const button = event.target.closest("[data-zoom]");
    button ? zoomBy(Number(button.dataset.zoom)) : pick(event);
  });
  on("keydown", (event) => event.key === "Enter" && event.target.matches(ELEMENT) && pick(event));
  on("pointermove", ({ buttons, target, movementX, movementY }) => {
    if (buttons === 1 && target.closest("svg")) target.closest(PICTURE)?.scrollBy(-movementX, -movementY);
  });
  on(
    "wheel",
    (event) => {
      if (!event.ctrlKey || !event.target.closest(PICTURE)) return;
      event.preventDefault();
      zoomBy(event.deltaY < 0 ? 1.1 : 1 / 1.1);
    },
    { passive: false },
  );
  const drawing = new MutationObserver(dress);
  drawing.observe(document.body, { childList: true, subtree: true });
  dress();

  // Streamlit calls this again when the selection changes, without ending the earlier call.
  window.endCoveragePointer?.();
  window.endCoveragePointer = () => (listening.abort(), drawing.disconnect());
  return window.endCoveragePointer;
}
