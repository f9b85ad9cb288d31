import * as Phaser from "/node_modules/phaser/dist/phaser.esm.js";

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
  unity: {
    preload: (loader, sheet) => loader.unityAtlas(sheet, `${sheet}.png`, `${sheet}.png.meta`),
    animate: animateFrames,
  },
  starling: {
    preload: (loader, sheet) => loader.atlasXML(sheet, `${sheet}.png`, `${sheet}.xml`),
    animate: animateFrames,
  },
};

function sceneFor(options) {
  const { width, height, sheet, name, pivot } = options;
  const format = formats[options.format];
  return class extends Phaser.Scene {
    preload() {
      format.preload(this.load, sheet);
    }
    create() {
      format.animate?.(this, options);
      const sprite = this.add.sprite(0, 0, sheet).setOrigin(0).play(name);
      if (format.hasPivot) sprite.setPosition(pivot[0] * width, pivot[1] * height);
    }
  };
}

export async function load(options) {
  const { width, height, recipe } = options;
  const Scene = recipe ? new Function("Phaser", `return ${recipe}`)(Phaser) : sceneFor(options);
  const game = await new Promise((resolve) => {
    class Held extends Scene {
      create() {
        super.create();
        const [sprite] = this.children.list;
        if (recipe) this.cameras.main.centerOn(sprite.x, sprite.y);
        this.game.loop.stop();
        resolve(this.game);
      }
    }
    const settings = { type: Phaser.WEBGL, width, height, transparent: true, banner: false };
    new Phaser.Game({ ...settings, loader: { baseURL: options.folder }, scene: Held });
  });
  game.canvas.style.display = "block";

  let now = 0;
  return (seconds) => {
    game.step(1000 * seconds, 1000 * (seconds - now));
    now = seconds;
  };
}
