// Dictation and reading aloud. Each button exists only where the browser can do it.

import { iconButton } from "./dom.js";
import { toast } from "./feedback.js";

export function dictateButton(onWords, signal) {
  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  if (!Recognition) return null;
  let listening;
  const control = iconButton("microphone", "Dictate", toggle, { "aria-pressed": "false" });
  signal.addEventListener("abort", () => listening?.abort());

  function toggle() {
    if (listening) return listening.stop();
    listening = Object.assign(new Recognition(), {
      lang: navigator.language,
      onresult: ({ results }) => onWords(results[results.length - 1][0].transcript),
      onerror: ({ error }) => {
        if (error === "not-allowed") toast("To dictate, allow this page to use the microphone.");
        else if (error !== "aborted") toast(`This browser could not take dictation (${error}).`);
      },
      onend: () => {
        listening = null;
        control.ariaPressed = "false";
      },
    });
    listening.start();
    control.ariaPressed = "true";
  }
  return control;
}

export function speakButton(element) {
  if (!window.speechSynthesis) return null;
  const control = iconButton("speak", "Read aloud", toggle, { "aria-pressed": "false" });

  function toggle() {
    const wasSpeaking = control.ariaPressed === "true";
    speechSynthesis.cancel();
    control.ariaPressed = String(!wasSpeaking);
    if (wasSpeaking) return;
    const copy = element.cloneNode(true);
    for (const marker of copy.querySelectorAll(".cite")) marker.remove();
    // Some voices stop after a quarter of a minute, so each sentence is its own utterance.
    const sentences = copy.textContent.split(/(?<=[.!?。])\s+|\n+/).filter((sentence) => sentence.trim());
    sentences.forEach((sentence, at) => {
      const utterance = new SpeechSynthesisUtterance(sentence);
      utterance.onerror = () => (control.ariaPressed = "false");
      if (at === sentences.length - 1) utterance.onend = utterance.onerror;
      speechSynthesis.speak(utterance);
    });
  }
  return control;
}

addEventListener("hashchange", () => window.speechSynthesis?.cancel());
