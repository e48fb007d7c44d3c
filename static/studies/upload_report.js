// What a drop zone says about single files. It outlasts each upload, so no refusal goes unread.

import { findAll } from "./dom.js";

/** @import { Picked } from "./picking.js" */
/** @typedef {{ item: HTMLElement, upload: object, source?: Picked }} Refusal */

export class Report {
  /** @type {Map<string, Refusal[]>} */
  refusals = new Map();

  /** @param {HTMLElement} zone */
  constructor(zone) {
    this.list = findAll("ul", ".refusals", zone)[0];
    this.notes = findAll("ul", ".notes", zone)[0];
    this.choices = findAll("fieldset", "", zone)[0];
    this.fields = [...findAll("input", "", this.choices), ...findAll("select", "", this.choices)];
  }

  /**
   * @param {object} upload
   * @param {string} name
   * @param {string} reason
   * @param {Picked} [source] the file to send again, if a choice would settle it
   */
  refuse(upload, name, reason, source) {
    this.forget(upload, name);
    const item = append(this.list, name, reason);
    this.refusals.set(name, [...(this.refusals.get(name) ?? []), { item, upload, source }]);
  }

  /**
   * Drop what earlier uploads said about a file that has been sent again.
   * @param {object} upload
   * @param {string} name
   */
  forget(upload, name) {
    const said = this.refusals.get(name) ?? [];
    for (const refusal of said) if (refusal.upload !== upload) refusal.item.remove();
    this.refusals.set(
      name,
      said.filter((refusal) => refusal.upload === upload),
    );
    this.list.hidden = !this.list.firstChild;
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  note(name, text) {
    append(this.notes, name, text);
  }

  /**
   * @param {string} choice
   * @param {string | number} suggestion
   */
  ask(choice, suggestion) {
    for (const field of this.fields.filter(({ name }) => name === choice)) {
      // Of several white levels, only the highest clips no picture.
      if (field.disabled || Number(suggestion) > Number(field.value)) field.value = `${suggestion}`;
      field.disabled = false;
    }
  }

  /** The files that wait for a choice, each with the names that are wanted of it. */
  unsettled() {
    /** @type {Map<Picked, string[]>} */
    const waiting = new Map();
    for (const [name, said] of this.refusals) {
      for (const { source } of said) {
        if (source)
          waiting
            .set(source, waiting.get(source) ?? [])
            .get(source)
            ?.push(name);
      }
    }
    return waiting;
  }

  offerChoices() {
    this.choices.hidden = !this.unsettled().size;
    if (this.choices.hidden) for (const field of this.fields) field.disabled = true;
  }

  /** @returns {Record<string, string>} */
  chosen() {
    const asked = this.fields.filter(({ disabled }) => !disabled);
    return Object.fromEntries(asked.map(({ name, value }) => [name, value]));
  }
}

/**
 * @param {HTMLElement} list
 * @param {string} name
 * @param {string} text
 */
function append(list, name, text) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("strong"), { textContent: name }), `: ${text}`);
  list.append(item);
  list.hidden = false;
  return item;
}
