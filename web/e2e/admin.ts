import { readFile } from 'node:fs/promises';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { button } from './harness/page';

export const field = (scope: Page | Locator, label: string) => scope.getByLabel(label, { exact: true });
export const link = (scope: Page | Locator, name: string) => scope.getByRole('link', { name, exact: true });
export const dialog = (page: Page) => page.getByRole('dialog');
export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** One of the live view's large figures. */
export const figure = (page: Page, name: string) => page.getByRole('group', { name, exact: true }).locator('.figure');

/** Waits until these are all the texts of the elements, in order. */
export async function reads(elements: Locator, ...texts: string[]): Promise<void> {
  await expect.poll(() => elements.allInnerTexts()).toEqual(texts);
}

/** Waits until a field is marked as wrong, with a message that a screen reader ties to it. */
export async function refuses(input: Locator, message: RegExp): Promise<void> {
  const described = (element: Element) =>
    (element.getAttribute('aria-invalid') === 'true' ? (element.getAttribute('aria-describedby') ?? '') : '')
      .split(' ')
      .map((id) => document.getElementById(id)?.textContent)
      .join(' ');
  await expect.poll(() => input.evaluate(described)).toMatch(message);
}

/** Opens a menu, and picks an item. */
export async function choose(page: Page, menu: string | RegExp, item: string | RegExp): Promise<void> {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** A menu or a dialog takes the focus a moment after it opens. Keys pressed before that can go astray. */
export async function holdsFocus(layer: Locator): Promise<void> {
  await expect.poll(() => layer.evaluate((element) => element.contains(document.activeElement))).toBe(true);
}

/** Presses a button, and waits until its dialog is ready for typing. */
export async function openDialog(page: Page, name: string | RegExp): Promise<void> {
  await button(page, name).click();
  await holdsFocus(dialog(page));
}

/** Closes a menu or a dialog with Escape. */
export async function dismiss(page: Page, layer: Locator): Promise<void> {
  await holdsFocus(layer);
  await page.keyboard.press('Escape');
  await layer.waitFor({ state: 'hidden' });
}

/** Goes ahead in the open dialog, and waits for it to close. */
export async function agree(page: Page, action: string): Promise<void> {
  await button(dialog(page), action).click();
  await dialog(page).waitFor({ state: 'hidden' });
}

/** The file that an action makes the browser save. */
export async function downloaded(page: Page, action: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), content: await readFile(await download.path()) };
}
