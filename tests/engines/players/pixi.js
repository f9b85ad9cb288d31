import { AnimatedSprite, Application, Assets, Texture } from "/node_modules/pixi.js/dist/pixi.mjs";

export async function load({ width, height, density, sheet, name, pivot = [0, 0], premultiplied }) {
  const app = new Application();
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

  const textureOptions = premultiplied ? { alphaMode: "premultiplied-alpha" } : undefined;
  const loaded = await Assets.load({ src: `/${sheet}.sheet.json`, data: { textureOptions } });
  const clip = loaded.data.meta.clips[name];
  // Only a clip that lies on one page is among a page's animations.
  const textures = loaded.linkedSheets.length
    ? clip.frames.map((key) => Texture.from(key))
    : loaded.animations[name];
  const sprite = new AnimatedSprite(textures, false);
  sprite.animationSpeed = clip.fps / 60;
  sprite.loop = clip.loop;
  sprite.position.set(pivot[0] * width, pivot[1] * height);
  sprite.play();
  app.stage.addChild(sprite);

  let now = 0;
  return (seconds) => {
    sprite.update({ deltaTime: (seconds - now) * 60 });
    now = seconds;
    app.render();
  };
}
