export async function load({ width, height, folder, recipe }) {
  history.replaceState(null, "", folder);
  document.body.innerHTML = recipe;
  const [link, element] = document.body.children;
  await new Promise((resolve, reject) => Object.assign(link, { onload: resolve, onerror: reject }));
  element.style.verticalAlign = "top";
  if (element.offsetWidth !== width || element.offsetHeight !== height)
    throw new Error(`the element is ${element.offsetWidth}x${element.offsetHeight}`);
  const [animation] = element.getAnimations();
  animation.pause();

  return async (seconds) => {
    animation.currentTime = 1000 * seconds;
    // A page is fetched only once a frame needs it.
    const [, src] = getComputedStyle(element).backgroundImage.match(/url\("(.*?)"\)/);
    await Object.assign(new Image(), { src }).decode();
    await new Promise((resolve) => requestAnimationFrame(resolve));
  };
}
