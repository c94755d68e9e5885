import { translator } from '../standalone/preferences';
import en from './en.json';
import zh from './zh.json';

export const useTexts = translator<keyof typeof en>({ en, 'zh-CN': zh });

export type Translate = ReturnType<typeof useTexts>;
