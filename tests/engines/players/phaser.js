import { Game, WEBGL } from "/node_modules/phaser/dist/phaser.esm.js";

// For the formats that hold frames but no animations.
function animateFrames(scene, { sheet, name, frames, fps }) {
  const names = { prefix: `${name}_`, end: frames - 1, zeroPad: 4 };
  scene.anims.create({
    key: name,
    frames: scene.anims.generateFrameNames(sheet, names),
    frameRate: fps,
  });
}

const formats = {
  phaser: {
    preload(loader, sheet) {
      loader.multiatlas(sheet, `${sheet}.phaser.json`);
      loader.animation(`${sheet}-animations`, `${sheet}.phaser.json`);
    },
    hasPivot: true,
  },
  json: {
    preload: (loader, sheet) => loader.atlas(sheet, `${sheet}.png`, `${sheet}.sheet.json`),
    animate: animateFrames,
    hasPivot: true,
  },
  aseprite: {
    preload: (loader, sheet) => loader.aseprite(sheet, `${sheet}.png`, `${sheet}.aseprite.json`),
    animate: (scene, { sheet }) => scene.anims.createFromAseprite(sheet),
  },
  starling: {
    preload: (loader, sheet) => loader.atlasXML(sheet, `${sheet}.png`, `${sheet}.xml`),
    animate: animateFrames,
  },
};

export async function load(options) {
  const { width, height, sheet, name, pivot } = options;
  const format = formats[options.format];
  const scene = await new Promise((resolve) => {
    const steps = {
      preload() {
        format.preload(this.load, sheet);
      },
      create() {
        resolve(this);
      },
    };
    new Game({ type: WEBGL, width, height, transparent: true, banner: false, scene: steps });
  });
  const { game } = scene;
  game.loop.stop();
  game.canvas.style.display = "block";
  format.animate?.(scene, options);

  const sprite = scene.add.sprite(0, 0, sheet).setOrigin(0).play(name);
  if (pivot && format.hasPivot) sprite.setPosition(pivot[0] * width, pivot[1] * height);

  let now = 0;
  return (seconds) => {
    game.step(1000 * seconds, 1000 * (seconds - now));
    now = seconds;
  };
}
