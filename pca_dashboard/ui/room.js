// Tells the server how wide the page is, in a few steps, and whether it is touched, so that figures are laid out to fit.
const SETTLE_MS = 400;
const SLACK = 1.04; // labels have this much room to spare
// What the server was told and has not yet taken up. Telling it twice would start long work over again.
const told = (window.pcaRoom ??= {});

function watchRoom(data, setTriggerValue) {
  told.stop?.(); // this is called again after each click
  let timer;
  const watcher = new ResizeObserver(([{ contentRect }]) => {
    const width = data.steps.findLast((step) => step <= SLACK * contentRect.width) ?? data.steps[0];
    const touch = matchMedia("(pointer: coarse)").matches;
    clearTimeout(timer);
    if (width === data.width && touch === data.touch) told.awaited = undefined;
    else if (told.awaited !== `${width} ${touch}`) {
      timer = setTimeout(() => {
        told.awaited = `${width} ${touch}`;
        setTriggerValue("room", { width, touch });
      }, SETTLE_MS);
    }
  });
  watcher.observe(document.querySelector("[data-testid=stMainBlockContainer]"));
  told.stop = () => {
    watcher.disconnect();
    clearTimeout(timer);
  };
}
