import * as PIXI from "/node_modules/pixi.js/dist/pixi.mjs";

PIXI.extensions.add(PIXI.loadKTX, PIXI.resolveCompressedTextureUrl, PIXI.detectCompressed);

// The recipe is for a sheet and a clip that are both named "fire", and stays as it is for those.
function follow(app, { recipe, sheet, name, premultiplied }) {
  const src = `${sheet}.sheet.json`;
  const data = { textureOptions: { alphaMode: "premultiplied-alpha" } };
  const code = recipe
    .replace('"fire.sheet.json"', JSON.stringify(premultiplied ? { src, data } : src))
    .replace('clips["fire"]', `clips[${JSON.stringify(name)}]`);
  const body = `return (async () => { ${code}; return { sheet, sprite }; })()`;
  return new Function("app", "{ AnimatedSprite, Assets, Texture }", body)(app, PIXI);
}

export async function load(options) {
  const { width, height, density, name, pivot = [0, 0] } = options;
  const app = new PIXI.Application();
  await app.init({
    width,
    height,
    resolution: density,
    autoDensity: true,
    backgroundAlpha: 0,
    autoStart: false,
    preference: "webgl",
  });
  document.body.append(app.canvas);
  app.canvas.style.display = "block";

  const { sheet, sprite } = await follow(app, options);
  const listed = sheet.animations[name] ?? [];
  if (!sheet.linkedSheets.length && !sprite.textures.every((frame, i) => frame === listed[i]))
    throw new Error("a clip that lies on one page is not among its animations");
  sprite.autoUpdate = false;
  sprite.position.set(pivot[0] * width, pivot[1] * height);

  let now = 0;
  return (seconds) => {
    sprite.update({ deltaTime: (seconds - now) * 60 });
    now = seconds;
    app.render();
  };
}
