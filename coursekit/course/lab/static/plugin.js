// The course's part of JupyterLab's page.

import {watchDemos} from './demos.js';
import {watchHome} from './home.js';
import {watchSlides} from './slides.js';

/** `fromLab` gives one of JupyterLab's own packages, by its name. */
export async function plugin(fromLab) {
  const {INotebookTracker} = await fromLab('@jupyterlab/notebook');
  const {ServerConnection} = await fromLab('@jupyterlab/services');
  return {
    id: 'feature-selection-course:plugin',
    autoStart: true,
    requires: [INotebookTracker],
    activate(app, notebooks) {
      for (const name of ['lab.css', 'slides.css']) {
        const href = new URL(name, import.meta.url);
        document.head.append(Object.assign(document.createElement('link'), {rel: 'stylesheet', href}));
      }
      const adopt = panel => { nameTab(panel); watchDemos(panel); };
      notebooks.forEach(adopt);
      notebooks.widgetAdded.connect((_, panel) => adopt(panel));
      watchHome(app, notebooks, ServerConnection);
      watchSlides(app, notebooks);
    },
  };
}

/** Tell lab.css which folder a tab's notebook is in. A change of its label would rename the file. */
function nameTab({title, context}) {
  const mark = () => {
    title.dataset = {...title.dataset, folder: context.path.split('/').at(-2) ?? ''};
  };
  mark();
  context.pathChanged.connect(mark);
}
