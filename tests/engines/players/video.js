function next(video, event) {
  return new Promise((resolve, reject) => {
    video.addEventListener(event, resolve, { once: true });
    video.addEventListener("error", () => reject(new Error(video.error.message)));
  });
}

export async function load({ file, frames, fps }) {
  const video = document.body.appendChild(document.createElement("video"));
  video.style.display = "block";
  video.muted = true;
  // A blob can be sought in, though the server takes no range requests.
  video.src = URL.createObjectURL(await (await fetch(file)).blob());
  await Promise.all([next(video, "ended"), video.play()]);
  if (Math.abs(video.duration - frames / fps) > 0.002)
    throw new Error(`the video lasts ${video.duration} seconds`);

  return async (seconds) => {
    const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    video.currentTime = seconds;
    await Promise.all([next(video, "seeked"), shown]);
  };
}
