// Links a WESL entry point with the modules that it imports. The `wesl` package works out what each name means. A name
// that it cannot find is left as it is, since the contract may provide it.
import {
  bindIdents,
  type BindResults,
  findAllRootDecls,
  type DeclIdent,
  type DeclIdentElem,
  type SrcModule,
  type UnboundRef,
} from 'wesl/core';
import { formatNumber } from '../../../base/count.ts';
import { error, startOf, type Span } from '../../../base/diagnostic.ts';
import { getOrInsert, groupBy } from '../../../base/maps.ts';
import { fail } from '../../../base/outcome.ts';
import { readText, resolvePath, type FileRef, type Project } from '../../../base/project.ts';
import { didYouMean } from '../../../base/suggest.ts';
import { absolutePath, includedBy, Listing, modulePathOf, weslPathsIn } from '../includes.ts';
import { LIMITS } from '../limits.ts';
import type { Notes } from '../notes.ts';
import { tokensAt, type PpToken } from '../scanner.ts';
import { conditionValue, type Settings } from '../settings.ts';
import { WeslModule, type Conditions } from './module.ts';

const nameToken = (text: string, span: Span): PpToken[] => [{ kind: 'name', text, span, spaced: true }];

function nameOf({ declElem }: DeclIdent): DeclIdentElem {
  const { name } = declElem!;
  return name.kind === 'typeDecl' ? name.decl : (name as DeclIdentElem);
}

class Linker {
  private readonly modules = new Map<string, WeslModule>();
  private readonly listing: Listing;
  private readonly conditions: Conditions = {
    values: Object.create(null),
    test: (name, span) => this.test(name, span),
  };
  private length = 0;

  constructor(
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly notes: Notes,
  ) {
    this.listing = new Listing(project);
  }

  run(file: FileRef): PpToken[] {
    const root = this.open(file, modulePathOf(file.path, this.settings.contract));
    const { tooDeep } = includedBy(this.project, [file.path], this.settings.contract, this.listing);
    if (tooDeep) fail('compile', `Imports may nest at most ${LIMITS.includeDepth} deep.`, tooDeep);
    const bound = this.bind(root);
    const declared = this.nameGlobals(bound, root);
    for (const ref of bound.unbound!) this.resolveUnbound(ref, declared);
    const used = new Set([
      ...bound.decls.map(({ declElem }) => declElem),
      ...bound.newStatements.map(({ elem }) => elem),
    ]);
    const imported = [...this.modules.values()].filter((module) => module !== root);
    for (const module of imported) module.keepOnly(used);
    return [...imported, root].flatMap((module) => module.emit());
  }

  private open(file: FileRef, modulePath: string[]): WeslModule {
    return getOrInsert(this.modules, file.path, () => {
      const text = readText(this.project, file, 'binding');
      if ((this.length += text.length) > LIMITS.weslText)
        fail(
          'compile',
          `A WESL shader and its imports may have at most ${formatNumber(LIMITS.weslText)} characters.`,
          file.span,
        );
      this.notes.files.add(file.path);
      const module = new WeslModule(file.path, text, modulePath, this.conditions);
      const imports = weslPathsIn(module.tokens).filter(({ as }) => as);
      if (module.ast.moduleElem.decls.length + imports.length > LIMITS.weslNames)
        fail(
          'compile',
          `A WESL module may declare and import at most ${formatNumber(LIMITS.weslNames)} names.`,
          startOf(file.path),
        );
      for (const lines of module.inactive) this.notes.inactive.push(lines);
      return module;
    });
  }

  private moduleOf({ debugFilePath }: SrcModule): WeslModule {
    return this.modules.get(debugFilePath)!;
  }

  private test(name: string, span: Span): boolean {
    const define = this.settings.defines.get(name);
    this.notes.test(name, span, !define && !!this.settings.provided?.(name), !!define);
    return define
      ? !/^(0+[iu]?|false)$/.test(define.value.trim())
      : conditionValue(this.settings, name, span, '@if') !== 0;
  }

  private bind(root: WeslModule): BindResults {
    const resolveModule = (name: string): WeslModule['ast'] | undefined => {
      const path = this.listing.module(name.split('::'), this.settings.contract);
      return path === undefined ? undefined : this.open({ path, span: startOf(path) }, name.split('::')).ast;
    };
    try {
      const conditions = this.conditions.values;
      return bindIdents({ rootAst: root.ast, resolver: { resolveModule }, conditions, accumulateUnbound: true });
    } catch (thrown) {
      // The package recurses along each chain of declarations.
      if (!(thrown instanceof RangeError)) throw thrown;
      return fail('compile', 'The declarations here use one another in too long a chain to link.', startOf(root.file));
    }
  }

  /**
   * Each keeps its own name where it can, since that is how a variable finds its operand and how the debugger shows it.
   * Any other takes its module's name in front. Gives the names that are now declared.
   */
  private nameGlobals({ bindings, unbound }: BindResults, root: WeslModule): Set<string> {
    const uses = groupBy([...bindings.refersTo], ([, target]) => target);
    const builtIns = (uses.get('std') ?? []).map(([ref]) => ref.originalName);
    const free = new Set([...builtIns, ...unbound!.map(({ path }) => path.at(-1)!)]);
    const words = new Set([...this.modules.values()].flatMap(({ tokens }) => tokens.map(({ text }) => text)));
    const declared = new Set<string>();
    // The entry file's come first.
    for (const decl of bindings.mangled.keys()) {
      const home = this.moduleOf(decl.srcModule);
      const refs = (uses.get(decl) ?? []).map(([ref]) => ({ ref, module: this.moduleOf(ref.refIdentElem.srcModule) }));
      let name = decl.originalName;
      const isHidden = refs.some(({ ref, module }) => ref.originalName !== name && module.locals.has(name));
      if (isHidden || (home !== root && (declared.has(name) || free.has(name)))) {
        name = `${
          decl.srcModule.modulePath
            .split('::')
            .at(-1)!
            .replace(/^\P{XIDS}+|\P{XIDC}/gu, '') || 'module'
        }_${name}`;
        while (words.has(name) || declared.has(name)) name += '_';
        home.replace(nameOf(decl), nameToken(name, home.spanOf(nameOf(decl))));
      }
      declared.add(name);
      for (const { ref, module } of refs.filter(({ ref }) => ref.originalName !== name))
        module.replace(ref.refIdentElem, nameToken(name, module.spanOf(ref.refIdentElem)));
    }
    return declared;
  }

  /** A define is written `constants::NAME`, as WESL's hosts give theirs, or bare. */
  private resolveUnbound(ref: UnboundRef, declared: ReadonlySet<string>): void {
    const module = this.moduleOf(ref.srcModule);
    const span = module.spanOf(ref);
    const name = ref.path.at(-1)!;
    const isConstant = ref.path.length === 2 && ref.path[0] === 'constants';
    if (ref.path.length > 1 && !isConstant) return this.reportMissing(ref, module);
    const define = this.settings.defines.get(name);
    const macro = define && { name, at: define.span };
    if (define)
      return module.replace(
        ref,
        tokensAt(define.value, span).map((token) => ({ ...token, macro })),
      );
    if (isConstant && !this.settings.provided?.(name)) {
      this.notes.test(name, span, true, false);
      this.notes.report(
        error('compile', `\`${name}\` is not defined. Give it a value under the contract's \`defines\`.`, span),
      );
    } else if (declared.has(name)) {
      this.notes.report(
        error('compile', `\`${name}\` is declared in the entry file, and this does not import it.`, span),
      );
    } else module.replace(ref, nameToken(name, span));
  }

  private reportMissing(ref: UnboundRef, module: WeslModule): void {
    const { contract } = this.settings;
    const segments = absolutePath(ref.path, ref.srcModule.modulePath.split('::')).slice(0, -1);
    const found = this.listing.module(segments, contract);
    if (found !== undefined) {
      const item = ref.path.at(-1)!;
      const { ast, tokens, inactive } = this.modules.get(found)!;
      const names = findAllRootDecls(ast.rootScope).map(({ originalName }) => originalName);
      const line = tokens.find(({ text }) => text === item)?.span.line ?? 0;
      const isLeftOut = inactive.some((lines) => lines.line <= line && line <= lines.endLine);
      const hint = isLeftOut ? ` An \`@if\` leaves it out, on line ${line}.` : didYouMean(item, names);
      return this.notes.report(error('compile', `\`${found}\` has no \`${item}\`.${hint}`, module.spanOf(ref)));
    }
    const written = `${(segments[0] === 'package' && segments.length > 1 ? segments.slice(1) : segments).join('/')}.wesl`;
    const path = resolvePath(contract, written) ?? null;
    if (this.notes.missing.some((one) => one.written === written)) return;
    const imported = weslPathsIn(module.tokens).find((path) =>
      `${ref.path.join()},`.startsWith(`${path.segments.join()},`),
    );
    const span = imported?.span ?? module.spanOf(ref);
    this.notes.missing.push({ written, path, span });
    const advice = segments[0] === 'package' ? '' : ' A package is a folder of its name beside the contract.';
    const hint = didYouMean(path ?? written, this.project.keys()) || advice;
    const message = `The project has no file \`${path ?? written}\` for the module \`${segments.join('::')}\`.${hint}`;
    this.notes.report(error('compile', message, span));
  }
}

export function linkWesl(project: Project, file: FileRef, settings: Settings, notes: Notes): PpToken[] {
  return new Linker(project, settings, notes).run(file);
}
