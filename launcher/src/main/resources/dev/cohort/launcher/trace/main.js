// Builds the page.

readJob().then(job => {
  showHeading(job);
  showDelays(job);
  const timeline = new Timeline(job, byId('timeline'));
  showSites(job, timeline);
  const redraw = () => {
    timeline.redraw();
    drawMatrix(job);
  };
  byId('measure').onchange = byId('source').onchange = onresize = redraw;
  matchMedia('(prefers-color-scheme: dark)').onchange = redraw;
  redraw();
}).catch(error => byId('verdict').textContent = `This page cannot be read: ${error}`);
