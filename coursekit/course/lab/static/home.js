// Whenever the home page comes into view, show the student's progress in it.
// Only the page changes, never the file, so a work folder may be read-only or under git.

const HOME = /(^|\/)home\.md$/;
const POLL = 1000; // milliseconds between looks at a check that is under way

export function watchHome(app, notebooks, ServerConnection) {
  const settings = app.serviceManager.serverSettings;
  let newest = 0;

  async function refresh(viewer) {
    const turn = ++newest;
    const {context} = viewer;
    const folder = encodeURIComponent(context.path.replace(HOME, ''));

    /** Show the server's page, and return whether it has notebooks still to check. */
    async function show(method) {
      const address = `${settings.baseUrl}coursekit/home?folder=${folder}`;
      const response = await ServerConnection.makeRequest(address, {method}, settings);
      if (!response.ok || turn !== newest || viewer.isDisposed) return false;
      const {page, unchecked} = await response.json();
      viewer.addClass('ck-home');
      context.model.readOnly = true;
      if (page !== context.model.toString()) {
        context.model.fromString(page);
        context.model.dirty = false;
        viewer.content.update();
      }
      return unchecked;
    }

    await viewer.content.ready;
    if (!(await show('GET'))) return;
    const polling = setInterval(() => show('GET'), POLL);
    try {
      await show('POST');
    } finally {
      clearInterval(polling);
    }
  }

  const homesInView = () => [...app.shell.widgets('main')].filter(
    widget => widget.isVisible && widget.content?.renderer && HOME.test(widget.context?.path));

  /** Only saved work is checked, so bring the next autosave forward. */
  function saveWork(home) {
    if (!app.commands.isToggled('docmanager:toggle-autosave')) return;
    const folder = home.context.path.replace(HOME, '$1');
    notebooks.forEach(({context}) => {
      const ours = ['lessons/', 'exercises/'].some(part => context.path.startsWith(folder + part));
      if (ours && context.model.dirty && context.contentsModel?.writable) context.save();
    });
  }

  const onOpen = () => homesInView().forEach(home => { saveWork(home); refresh(home); });
  app.restored.then(() => {
    onOpen();
    // A widget becomes current a moment before it is shown.
    app.shell.currentChanged.connect((_, {newValue}) => {
      if (HOME.test(newValue?.context?.path)) setTimeout(onOpen);
    });
    window.addEventListener('focus', () => homesInView().forEach(refresh));
    app.serviceManager.contents.fileChanged.connect(() => homesInView().forEach(refresh));
  });
}
