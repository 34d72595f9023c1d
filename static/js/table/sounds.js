// Cards and chips, made of filtered noise. Browsers allow sound only after a press.

import { isOn } from "./display.js";

const VOLUME = 0.22;
const MISS_BUZZ_MS = 35;

let audio;
let noise;

function wake() {
  if (isOn("muted-table")) return;
  if (!audio) {
    audio = new AudioContext();
    noise = audio.createBuffer(1, audio.sampleRate / 2, audio.sampleRate);
    noise.getChannelData(0).forEach((_, at, samples) => (samples[at] = Math.random() * 2 - 1));
  }
  audio.resume();
}

// Noise around a pitch that glides from `hertz` to `toHertz`. The higher `q`, the more it rings.
function burst({ after = 0, hertz, toHertz = hertz, q, attack, length, level }) {
  if (!audio || isOn("muted-table") || document.hidden) return;
  const start = audio.currentTime + after;
  const vary = 0.92 + Math.random() * 0.16;
  const source = new AudioBufferSourceNode(audio, { buffer: noise });
  const filter = new BiquadFilterNode(audio, { type: "bandpass", Q: q });
  const envelope = new GainNode(audio, { gain: 0 });
  filter.frequency.setValueAtTime(hertz * vary, start).exponentialRampToValueAtTime(toHertz * vary, start + length);
  envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(level * VOLUME, start + attack);
  envelope.gain.exponentialRampToValueAtTime(0.001, start + length);
  source.connect(filter).connect(envelope).connect(audio.destination);
  source.start(start, Math.random() / 8, length);
}

export const sounds = {
  slide: () => burst({ hertz: 3200, toHertz: 1300, q: 0.8, attack: 0.04, length: 0.17, level: 0.5 }),
  turn: () => burst({ after: 0.12, hertz: 1500, toHertz: 600, q: 0.7, attack: 0.004, length: 0.07, level: 0.9 }),
  sweep: () => burst({ hertz: 1200, toHertz: 2600, q: 0.6, attack: 0.1, length: 0.32, level: 0.3 }),
  chips(count = 2, after = 0) {
    for (let chip = 0; chip < count; chip++) {
      burst({ after: after + chip * 0.05, hertz: 3600, q: 11, attack: 0.001, length: 0.05, level: 4 / (1 + chip / 2) });
    }
  },
  miss: () => isOn("muted-table") || navigator.vibrate?.(MISS_BUZZ_MS),
};

for (const type of ["pointerup", "keydown", "upcard:display"]) addEventListener(type, wake, { capture: true });
