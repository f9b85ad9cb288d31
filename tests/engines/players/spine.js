import * as spine from "/node_modules/@esotericsoftware/spine-canvas/dist/esm/spine-canvas.mjs";

export async function load({ width, height, sheet, name, loop, pivot = [0.5, 0.5] }) {
  const assets = new spine.AssetManager("/");
  assets.loadTextureAtlas(`${sheet}.spine.atlas`);
  assets.loadJson(`${sheet}.spine.json`);
  await assets.loadAll();
  const loader = new spine.AtlasAttachmentLoader(assets.require(`${sheet}.spine.atlas`));
  const data = new spine.SkeletonJson(loader).readSkeletonData(assets.require(`${sheet}.spine.json`));
  const skeleton = new spine.Skeleton(data);
  const state = new spine.AnimationState(new spine.AnimationStateData(data));
  state.setAnimation(0, name, loop);
  Object.assign(skeleton, { x: pivot[0] * width, y: pivot[1] * height, scaleY: -1 });

  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.style.display = "block";
  document.body.append(canvas);
  const context = canvas.getContext("2d");
  const renderer = new spine.SkeletonRenderer(context);

  let now = 0;
  return (seconds) => {
    state.update(seconds - now);
    now = seconds;
    state.apply(skeleton);
    skeleton.updateWorldTransform(spine.Physics.update);
    context.clearRect(0, 0, width, height);
    renderer.draw(skeleton);
  };
}
