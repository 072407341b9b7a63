// Runs after each turn: shows its end, and gives the keyboard back to the message box.
document.querySelector(".st-key-scroller")?.scrollTo(0, 0);
if (!document.activeElement?.matches("input, textarea") && !document.querySelector("[role=dialog]")) {
  document.querySelector(".st-key-message textarea")?.focus({ preventScroll: true });
}
