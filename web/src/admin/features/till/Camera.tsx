import { Alert } from '@mantine/core';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';

const SCAN_EVERY_MS = 120;
/** Larger frames decode no better, and are slow on a phone. */
const MAX_FRAME_PIXELS_WIDE = 720;

/** Plays the back camera until it sees a QR code, or `signal` stops it. */
async function scan(video: HTMLVideoElement, signal: AbortSignal): Promise<string | null> {
  const { default: decode } = await import('jsqr');
  if (signal.aborted) return null;
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: 'environment' } });
  try {
    video.srcObject = stream;
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('2d', { willReadFrequently: true });
    while (context && !signal.aborted) {
      if (video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0) {
        const width = (canvas.width = Math.min(video.videoWidth, MAX_FRAME_PIXELS_WIDE));
        const height = (canvas.height = Math.round((video.videoHeight * width) / video.videoWidth));
        context.drawImage(video, 0, 0, width, height);
        const text = decode(context.getImageData(0, 0, width, height).data, width, height)?.data;
        if (text) return text;
      }
      await new Promise((resolve) => setTimeout(resolve, SCAN_EVERY_MS));
    }
    return null;
  } finally {
    stream.getTracks().forEach((track) => track.stop());
  }
}

/** A viewfinder that reports the first QR code that it reads. */
export function Camera({ onCode }: { onCode: (text: string) => void }) {
  const { t } = useTranslation();
  const video = useRef<HTMLVideoElement>(null);
  const [problem, setProblem] = useState(window.isSecureContext ? null : 'insecure');
  const report = useEffectEvent(onCode);

  useEffect(() => {
    if (!video.current) return;
    const stop = new AbortController();
    scan(video.current, stop.signal).then(
      (text) => text && !stop.signal.aborted && report(text),
      (error: unknown) => setProblem(error instanceof DOMException && error.name === 'NotAllowedError' ? 'denied' : 'missing'),
    );
    return () => stop.abort();
  }, []);

  if (problem) return <Alert color="yellow">{t(`till.cameraProblem.${problem}`)}</Alert>;
  return <video ref={video} className="till-camera" aria-label={t('till.viewfinder')} autoPlay muted playsInline />;
}
