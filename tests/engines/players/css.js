function add(tag, properties) {
  return document.body.appendChild(Object.assign(document.createElement(tag), properties));
}

export async function load({ width, height, sheet, name }) {
  const link = add("link", { rel: "stylesheet", href: `${encodeURIComponent(sheet)}.css` });
  await new Promise((resolve) => link.addEventListener("load", resolve));
  const element = add("div", { className: name });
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
