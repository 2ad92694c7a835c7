// During a slide show a clicker only turns the slides, and a click never does.

const KEYS = {
  PageDown: 'deck:forward', ArrowRight: 'deck:forward', ArrowDown: 'deck:forward',
  PageUp: 'deck:back', ArrowLeft: 'deck:back', ArrowUp: 'deck:back',
};
const TEXT = '.cm-editor, textarea, input[type=text], [contenteditable=true]';

const presenting = () => document.body.dataset.jpDeckMode === 'presenting';

export function watchSlides(app, notebooks) {
  // On the window, and on the way down, so that no slider or menu hears of the event first.
  const intercept = (type, handle) =>
    window.addEventListener(type, event => presenting() && handle(event), true);
  const swallow = event => { event.preventDefault(); event.stopImmediatePropagation(); };

  intercept('keydown', event => {
    const command = KEYS[event.key];
    const typing = event.key.startsWith('Arrow') && event.target.closest?.(TEXT);
    if (!command || typing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
    swallow(event);
    app.commands.execute(command);
  });

  // A slide is shown as far as its active cell, so making an earlier cell active hides the rest.
  intercept('mousedown', event => {
    const notebook = notebooks.currentWidget?.content;
    if (!notebook?.node.contains(event.target) || event.target.closest('.cm-editor')) return;
    if (!event.target.closest('.jp-OutputArea-output')) return swallow(event);
    const shown = notebook.activeCellIndex;
    const stay = () => { notebook.activeCellIndex = shown; };
    notebook.activeCellChanged.connect(stay);
    setTimeout(() => notebook.activeCellChanged.disconnect(stay));
  });
  intercept('dblclick', event => event.target.closest('.jp-MarkdownOutput') && swallow(event));
}
