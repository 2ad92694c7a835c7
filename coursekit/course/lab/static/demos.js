// A demo is two outputs: its controls, and a picture that the kernel replaces.

const pictureOf = metadata => metadata?.coursekit?.picture;

export function watchDemos(panel) {
  panel.node.addEventListener('load', ({target}) => describe(panel, target), true);
  panel.sessionContext.iopubMessage.connect((_, {header, content}) => {
    const id = pictureOf(content.metadata);
    if (!id) return;
    for (const [index, cell] of panel.content.widgets.entries()) {
      const outputs = cell.model.outputs;
      for (let place = 0; place < (outputs?.length ?? 0); place++) {
        const output = outputs.get(place);
        if (pictureOf(output.metadata) !== id) continue;
        if (header.msg_type === 'display_data') {
          // Shift+Enter has already moved on to the next cell, and Run All to the last.
          if ([0, 1].includes(panel.content.activeCellIndex - index)) bringIntoView(cell);
        } else if (output.data['image/png'] !== content.data['image/png']) {
          // JupyterLab itself stops updating an output once its cell has been moved.
          outputs.set(place, {output_type: 'display_data', data: content.data, metadata: content.metadata});
        }
      }
    }
  });
}

/** Scroll to a cell's outputs, and again for a moment as they grow: controls take time to appear. */
function bringIntoView(cell) {
  const {node} = cell.outputArea;
  const observer = new ResizeObserver(() => node.scrollIntoView({block: 'nearest'}));
  observer.observe(node);
  setTimeout(() => observer.disconnect(), 2000);
}

/** Give a picture its alt text, which JupyterLab leaves in the output's metadata. */
function describe(panel, image) {
  if (!image.matches('.jp-RenderedImage img')) return;
  const cell = panel.content.widgets.find(({node}) => node.contains(image));
  const place = cell?.outputArea.widgets.findIndex(({node}) => node.contains(image));
  const alt = cell?.model.outputs.get(place)?.metadata['image/png']?.alt;
  if (alt) image.alt = alt;
}
