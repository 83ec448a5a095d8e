// Asks `airpath live` for what has been flown since the last time.

import { unpack } from "view/track.js";

const EVERY_MS = 150;
// The server thins a long session, so starting again keeps this page's memory within bounds.
const MAX_ROWS = 200_000;

async function news(after) {
  try {
    const answer = await fetch(`news?after=${after}`);
    return await answer.json();
  } catch {
    return { ended: "The connection to airpath live was lost." };
  }
}

/** Resolves, with a sentence, when the flight ends. */
export async function followLive({ track, marks }, onNews) {
  const fresh = await news(track.end);
  if (fresh.track?.rows || fresh.marks?.length) {
    track.append(await unpack(fresh.track));
    marks.push(...fresh.marks);
    onNews(fresh);
  }
  if (fresh.ended) return fresh.ended;
  if (track.times.length > MAX_ROWS) location.reload();
  await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  return followLive({ track, marks }, onNews);
}
