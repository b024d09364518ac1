// What a link may hold beside its files. None of it is needed to open them, so a part that breaks a rule is left out.
import * as z from 'zod/mini';

export const MAX_TIMES = 200;
/** Of a project's name. */
export const NAME_LENGTH = 80;

/** One line of text, with nothing that could reorder or hide the words around it. */
export const line = (most: number): z.ZodMiniString<string> =>
  z.string().check(z.minLength(1), z.maxLength(most), z.regex(/^[^\p{C}\p{Zl}\p{Zp}]*$/u));

/** The length is tried first: a list of a million bad items would take seconds to describe. */
export function list<Item extends z.ZodMiniType>(item: Item, most: number): z.ZodMiniType<z.infer<Item>[]> {
  return z.pipe(
    z.custom<z.input<Item>[]>((value) => Array.isArray(value) && value.length <= most),
    z.array(item),
  );
}

function lenient<Part extends z.ZodMiniType>(part: Part): z.ZodMiniType<z.infer<Part> | undefined> {
  return z.catch(z.optional(part), undefined);
}

const NAME = line(255);
const DTYPES = list(line(16), 64);
const NANOSECONDS = z.number().check(z.gte(0), z.lte(1e13));
const COUNT = z.int().check(z.gte(1));

/** A null case or key is all of them. */
const VIEW = z.partial(
  z.object({
    file: lenient(NAME),
    panel: lenient(NAME),
    /** Which of the panel's own views. */
    part: lenient(NAME),
    kernel: lenient(NAME),
    variant: lenient(NAME),
    case: lenient(z.nullable(NAME)),
    dtypes: lenient(z.nullable(DTYPES)),
  }),
);

const TIME = z.object({
  kernel: NAME,
  variant: NAME,
  case: NAME,
  dtypes: DTYPES,
  config: list(z.tuple([line(64), z.number()]), 32),
  timing: z.object({
    clock: z.enum(['timestamp', 'wall']),
    medianNs: NANOSECONDS,
    lowNs: NANOSECONDS,
    highNs: NANOSECONDS,
    samples: COUNT,
    batch: COUNT,
    resolutionNs: NANOSECONDS,
    coarse: z.boolean(),
  }),
});

const TIMINGS = z.object({
  adapter: line(80),
  software: z.boolean(),
  /** They are of a live run, which samples briefly. */
  brief: z.boolean(),
  times: z.pipe(
    z.custom<unknown[]>(Array.isArray),
    z.transform((times) => times.slice(0, MAX_TIMES).flatMap((time) => TIME.safeParse(time).data ?? [])),
  ),
});

export type SharedView = z.infer<typeof VIEW>;
export type SentTime = z.infer<typeof TIME>;
export type Timings = z.infer<typeof TIMINGS>;

export interface Extras {
  /** What the sender calls the project. */
  name?: string;
  view?: SharedView;
  timings?: Timings;
}

/** The parts that keep the rules. A writer asks too, so that it sends nothing that a reader would leave out. */
export function soundExtras(given: { name?: unknown; view?: unknown; timings?: unknown }): Extras {
  const timings = TIMINGS.safeParse(given.timings).data;
  return {
    name: line(NAME_LENGTH).safeParse(given.name).data,
    view: VIEW.safeParse(given.view).data,
    timings: timings?.times.length ? timings : undefined,
  };
}
