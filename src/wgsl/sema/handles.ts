// What an entry point does with each texture and sampler, through any number of parameters and `let`s.
import type { Span } from '../../base/diagnostic.ts';
import { getOrInsert } from '../../base/maps.ts';
import type { Call, Expression, Fn, Module, Named } from '../syntax/ast.ts';
import { nodesIn, withoutParens } from '../syntax/tree.ts';
import { scopeOf } from './scope.ts';
import type { Semantics } from './semantics.ts';
import { isTextureFunction } from './textures.ts';
import { isHandle } from './types.ts';

export interface TextureUse {
  read: boolean;
  /** The last call that stores to it. */
  store: Span | null;
  /** The samplers that it is used with. With those that are `true` it is sampled, and not only gathered. */
  samplers: Map<Named, boolean>;
}

/** By the module-scope variable. One of which only the size is asked has none. */
export function textureUsesOf(module: Module, entry: Fn, semantics: Semantics): Map<Named, TextureUse> {
  const { targetOf } = scopeOf(module);
  const uses = new Map<Named, TextureUse>();
  const seen = new Set<string>();

  function note({ callee: { name }, span }: Call, [texture, sampler]: Named[]): void {
    if (!texture || /^texture(Dimensions|Num)/.test(name)) return;
    const use = getOrInsert(uses, texture, (): TextureUse => ({ read: false, store: null, samplers: new Map() }));
    if (name === 'textureStore') use.store = span;
    else use.read = true;
    if (sampler) use.samplers.set(sampler, name.startsWith('textureSample') || !!use.samplers.get(sampler));
  }

  function visit(fn: Fn, given: (Named | undefined)[]): void {
    const key = String([fn.name, ...given.map((one) => one?.name)]);
    if (seen.has(key)) return;
    seen.add(key);
    const handleIn = (node: Expression): Named | undefined => {
      const name = withoutParens(node);
      const target = name.kind === 'name' && isHandle(semantics.type(name)) ? targetOf.get(name) : undefined;
      if (target?.kind === 'field') return given[fn.params.indexOf(target)];
      return target?.kind === 'variable' && target.keyword === 'let' && target.init ? handleIn(target.init) : target;
    };
    for (const call of nodesIn(fn.body, 'call')) {
      const callee = targetOf.get(call.callee);
      if (callee?.kind === 'fn') visit(callee, call.args.map(handleIn));
      else if (!callee && isTextureFunction(call.callee.name))
        note(
          call,
          call.args.flatMap((arg) => handleIn(arg) ?? []),
        );
    }
  }

  visit(entry, []);
  return uses;
}
