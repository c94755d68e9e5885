/**
 * Drops the second click of a double click on a button or on a dialog's backdrop. By then something else often lies under
 * the pointer: Resume in place of Pause, or the dialog that the first click opened. A button that people do press in
 * quick succession opts out with `data-repeatable`.
 */
export function ignoreDoubleClicks() {
  const drop = (event: MouseEvent) => {
    const pressed = event.target instanceof Element && event.target.closest('button, .mantine-Modal-overlay');
    if (event.detail < 2 || !pressed || pressed.hasAttribute('data-repeatable')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener('click', drop, { capture: true });
}
