// What JupyterLab loads: a module-federation container, small enough to need no bundler.
// This file is copied when the package is installed, and browsers keep it. So it only fetches the
// real code, which server.py serves from the package and which is therefore never out of date.
(() => {
  const {baseUrl} = JSON.parse(document.getElementById('jupyter-config-data').textContent);
  let shared;
  const fromLab = async name => (await Object.values(shared[name])[0].get())();

  (window._JUPYTERLAB ??= {})['feature-selection-course'] = {
    init: scope => { shared = scope; },
    get: async () => {
      const {plugin} = await import(`${baseUrl}coursekit/static/plugin.js`);
      const exported = {__esModule: true, default: await plugin(fromLab)};
      return () => exported;
    },
  };
})();
