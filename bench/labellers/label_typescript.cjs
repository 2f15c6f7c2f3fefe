// Labels the callers of a TypeScript project's functions and methods, by the TypeScript checker.
//
//   NODE_PATH=DIR/node_modules node label_typescript.cjs FOLDER [SOURCE...] > labels.json
//
// DIR/node_modules holds typescript 5. Symbols are drawn from the SOURCE subfolders (by default, all of FOLDER), and
// calls from all of it. Each file is checked with the options of its own tsconfig. METHOD says what is labelled.

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const SAMPLE = 60;
const METHOD =
  `Up to ${SAMPLE} functions and ${SAMPLE} methods, the first by the SHA-256 of 'path::name', were taken from those ` +
  "outside test files that have at least one true site. A true site is a call or new expression in any file (tests " +
  `included) whose name or resolved signature typescript ${ts.version}'s checker ties to the symbol, under any name; ` +
  "overloads are one symbol, and `new C()` and `super()` call C.constructor. Symbols are module- or namespace-level " +
  "functions and function constants, and the methods, constructors and function-valued fields of module-level " +
  "classes and object literals. 'unknown' holds same-name calls through an interface, abstract method, union, " +
  "function type or `any`, calls on a base class that the symbol overrides, calls under another name that reach " +
  "it only by type (`typeof f`), and its uses as a JSX tag, template tag or bare decorator. A site's line is that " +
  "of the called name.";
const CODE = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const TEST = /(^|\/)(__tests__|tests?|spec)\/|\.(test|test-d|spec|bench)\./;

const filesIn = (folder, extensions) => ts.sys.readDirectory(folder, extensions, ["**/node_modules"]);
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const keyOf = (node) => `${node.getSourceFile().fileName}:${node.pos}:${node.kind}`;
const isAbstract = (node) => ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract;
const isFunction = (node) => node && ts.isFunctionLike(ts.skipOuterExpressions(node));

/** Groups the files by the tsconfig that governs them: the nearest, or a reference of it that lists the file. */
function projects(folder) {
  const parsed = new Map();
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const parse = (file) => {
    if (!parsed.has(file)) parsed.set(file, file && ts.getParsedCommandLineOfConfigFile(file, {}, host));
    return parsed.get(file);
  };
  const groups = new Map();
  for (const file of filesIn(folder, CODE)) {
    const nearest = parse(ts.findConfigFile(path.dirname(file), ts.sys.fileExists));
    const references = (nearest?.projectReferences ?? []).map((each) => parse(ts.resolveProjectReferencePath(each)));
    const config = [nearest, ...references].find((each) => each?.fileNames.includes(file)) ?? nearest;
    groups.set(config, (groups.get(config) ?? new Set()).add(file));
  }
  return groups;
}

/** Maps the name of each package in the folder to its source, as `paths` would. */
function workspacePaths(folder) {
  const paths = {};
  for (const file of filesIn(folder, [".json"]).filter((each) => path.basename(each) === "package.json")) {
    const { name } = JSON.parse(fs.readFileSync(file, "utf8"));
    const source = path.join(path.dirname(file), "src");
    if (name) Object.assign(paths, { [name]: [source, `${source}/${name}`], [`${name}/*`]: [`${source}/*`] });
  }
  return paths;
}

/** Builds a program in which an import of a package that is not built or linked finds that package's source. */
function programOf(config, files, paths) {
  const bundler = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const defaults = { ...bundler, strict: true, target: ts.ScriptTarget.ESNext };
  const options = { jsx: ts.JsxEmit.Preserve, ...(config?.options ?? defaults), allowJs: true };
  const host = ts.createCompilerHost(options, true);
  const resolve = (name, from, how) => ts.resolveModuleName(name, from, how, host).resolvedModule;
  host.resolveModuleNames = (names, from) =>
    names.map((name) => resolve(name, from, options) ?? resolve(name, from, { ...bundler, paths, baseUrl: "/" }));
  return ts.createProgram([...files, ...(config?.fileNames ?? [])], options, host);
}

/** Yields the functions and methods that a file or namespace declares. */
function* declarations(block, prefix = "") {
  for (const node of block.statements.flatMap((each) => each.declarationList?.declarations ?? each)) {
    if (!node.name || !ts.isIdentifier(node.name)) continue;
    const name = prefix + node.name.text;
    const value = node.initializer ? ts.skipOuterExpressions(node.initializer) : node;
    if (ts.isModuleDeclaration(node) && node.body?.statements) yield* declarations(node.body, `${name}.`);
    else if (isFunction(value)) yield { node, name, kind: "function" };
    else if (ts.isClassLike(value) || ts.isObjectLiteralExpression(value)) yield* methods(value, name);
  }
}

function* methods(owner, name) {
  for (const node of owner.members ?? owner.properties) {
    if (ts.isConstructorDeclaration(node)) yield { node, name: `${name}.constructor`, kind: "method" };
    else if ((ts.isMethodDeclaration(node) || isFunction(node.initializer)) && ts.isMemberName(node.name)) {
      if (!isAbstract(node)) yield { node, name: `${name}.${node.name.text}`, kind: "method" };
    }
  }
}

/** Returns the declarations of the same member in everything that a class extends or implements. */
function overridden(checker, owner, name) {
  return (owner.heritageClauses ?? [])
    .flatMap((clause) => clause.types)
    .flatMap((base) => checker.getTypeAtLocation(base).getProperty(name)?.declarations ?? [])
    .flatMap((member) => [member, ...(member.parent === owner ? [] : overridden(checker, member.parent, name))]);
}

/** Returns the declarations that a symbol stands for, through imports, destructuring and `const g = f`. */
function origins(checker, symbol, seen = new Set()) {
  if (!symbol || seen.has(symbol)) return [];
  const follow = (next) => origins(checker, next, seen.add(symbol));
  if (symbol.flags & ts.SymbolFlags.Alias) return follow(checker.getAliasedSymbol(symbol));
  const node = symbol.valueDeclaration;
  if (!node) return symbol.declarations ?? [];
  if (ts.isShorthandPropertyAssignment(node)) return follow(checker.getShorthandAssignmentValueSymbol(node));
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    return follow(checker.getTypeAtLocation(node.parent).getProperty((node.propertyName ?? node.name).text ?? ""));
  }
  const isFixed = ts.isPropertyAssignment(node) || (ts.isVariableDeclaration(node) && ts.isVarConst(node));
  if (isFixed && node.initializer && ts.isEntityNameExpression(node.initializer)) {
    return follow(checker.getSymbolAtLocation(node.initializer));
  }
  return symbol.declarations.filter((each) => !ts.isInterfaceDeclaration(each) && !ts.isTypeAliasDeclaration(each));
}

/** Whether a declaration is itself the code that runs, or a library's, and so cannot stand for another symbol. */
function isConcrete(node) {
  if (node.getSourceFile().fileName.includes("/node_modules/") || ts.isClassLike(node)) return true;
  if (ts.isMethodDeclaration(node)) return !isAbstract(node);
  return ts.isFunctionDeclaration(node) || (!ts.isParameter(node) && isFunction(node.initializer));
}

/** Describes a call: what its name stands for, and whose signature it takes. */
function describe(checker, call) {
  const callee = ts.skipOuterExpressions(call.expression ?? call.tag ?? call.tagName);
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  const constructs = ts.isNewExpression(call) || callee.kind === ts.SyntaxKind.SuperKeyword;
  const named = origins(checker, checker.getSymbolAtLocation(name));
  let signed = checker.getResolvedSignature(call)?.declaration;
  if (signed && (ts.isArrowFunction(signed) || ts.isFunctionExpression(signed))) signed = signed.parent;
  return {
    name: name.text,
    line: lineOf(name),
    named: named.map(keyOf),
    signed: signed?.getSourceFile() && keyOf(signed),
    onSuper: callee.expression?.kind === ts.SyntaxKind.SuperKeyword,
    isPlain: ts.isCallOrNewExpression(call),
    isUnion: !constructs && new Set(named.map((node) => node.parent)).size > 1,
    isOpen: named.length === 0 || !named.every(isConcrete),
    constructs: constructs && named.some(ts.isClassLike),
  };
}

function* calls(file) {
  for (const pending = [file]; pending.length; ) {
    const node = pending.pop();
    const isBareDecorator = ts.isDecorator(node) && !ts.isCallExpression(node.expression);
    const isTag = ts.isTaggedTemplateExpression(node) || ts.isJsxOpeningLikeElement(node);
    if (ts.isCallOrNewExpression(node) || isBareDecorator || isTag) yield node;
    ts.forEachChild(node, (child) => void pending.push(child));
  }
}

/** Returns the symbols and the call sites of a folder, as plain values, so that each program can be freed. */
function read(folder) {
  const symbols = new Map();
  const sites = [];
  const paths = workspacePaths(folder);
  for (const [config, files] of projects(folder)) {
    const program = programOf(config, files, paths);
    const checker = program.getTypeChecker();
    for (const file of program.getSourceFiles().filter((each) => files.has(each.fileName))) {
      const where = path.relative(folder, file.fileName);
      for (const call of calls(file)) sites.push({ path: where, ...describe(checker, call) });
      for (const { node, name, kind } of file.isDeclarationFile ? [] : declarations(file)) {
        const id = `${where}::${name}`;
        const called = node.name?.text ?? name.split(".").at(-2);
        const line = lineOf(node.name ?? node);
        if (!symbols.has(id)) symbols.set(id, { id, path: where, name, line, kind, called, keys: [], bases: [] });
        symbols.get(id).keys.push(keyOf(node));
        symbols.get(id).bases.push(...overridden(checker, node.parent, called).map(keyOf));
      }
    }
  }
  return { symbols: [...symbols.values()], sites };
}

/** Returns "callers", "unknown", or nothing if the site does not call the symbol. */
function verdict(symbol, site) {
  const isSameName = site.name === symbol.called;
  const byName = site.named.some((key) => symbol.keys.includes(key));
  const bySignature = symbol.keys.includes(site.signed);
  const isTied = byName || (bySignature && (isSameName || site.constructs));
  if (isTied && site.isPlain && !site.isUnion) return "callers";
  const onBase = !site.onSuper && site.named.some((key) => symbol.bases.includes(key));
  if (byName || bySignature || (isSameName && (site.isOpen || onBase))) return "unknown";
}

function label(symbol, sites) {
  const found = { callers: new Set(), unknown: new Set() };
  for (const site of sites) found[verdict(symbol, site)]?.add(`${site.path}:${site.line}`);
  const unknown = [...found.unknown].filter((place) => !found.callers.has(place));
  return { path: symbol.path, name: symbol.name, line: symbol.line, callers: [...found.callers], unknown };
}

/** Labels the first symbols, by a hash of their names, that have a caller. */
function sample(symbols, sites) {
  const rank = (symbol) => createHash("sha256").update(symbol.id).digest("hex");
  const labels = [];
  for (const symbol of symbols.toSorted((a, b) => rank(a).localeCompare(rank(b)))) {
    const labelled = label(symbol, sites);
    if (labelled.callers.length) labels.push(labelled);
    if (labels.length === SAMPLE) break;
  }
  return labels;
}

function main(given, ...sources) {
  const folder = fs.realpathSync(given);
  const { symbols, sites } = read(folder);
  sites.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  const isSource = (file) => !sources.length || sources.some((source) => file.startsWith(path.join(source, "/")));
  const eligible = symbols.filter(({ path: file }) => /\.[cm]?tsx?$/.test(file) && !TEST.test(file) && isSource(file));
  const ofKind = (kind) => eligible.filter((symbol) => symbol.kind === kind);
  const labels = [...sample(ofKind("function"), sites), ...sample(ofKind("method"), sites)];
  labels.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  console.log(JSON.stringify({ folder, language: "typescript", method: METHOD, symbols: labels }, null, 1));
}

if (process.argv.length > 2) main(...process.argv.slice(2));
else {
  console.error("Give a folder of code: node label_typescript.cjs FOLDER [SOURCE...]");
  process.exitCode = 2;
}
