import { createContext, useContext, useEffect } from 'react';

/** Adds to or takes from the number of forms on the page that hold unsaved work. */
export const UnsavedWorkContext = createContext<(change: number) => void>(() => {});

/** While `unsaved`, the page stays on screen if the sign-in ends. Otherwise the sign-in form takes its place. */
export function useUnsavedWork(unsaved: boolean) {
  const count = useContext(UnsavedWorkContext);
  useEffect(() => {
    if (!unsaved) return;
    count(1);
    return () => count(-1);
  }, [count, unsaved]);
}
