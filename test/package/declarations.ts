import ts from 'typescript';

/**
 * A line for each export of a module's declarations, and for each member of every type that those reach.
 * A type that is not exported goes by its name all the same, so renaming one shows too.
 */
export function declaredBy(entry: string): string[] {
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const print = (node: ts.Node) =>
    printer
      .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
      .replace(/^(?:export |declare )+|import\("[^"]+"\)\.|;$/g, '')
      .replace(/\s+/g, ' ');
  const reached = new Set<ts.Declaration>();

  function reach(symbol?: ts.Symbol) {
    const own = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of own?.declarations ?? []) {
      const isTop =
        ts.isSourceFile(declaration.parent ?? declaration) || ts.isVariableDeclaration(declaration);
      if (!isTop || ts.isSourceFile(declaration) || reached.has(declaration)) continue;
      if (declaration.getSourceFile().fileName.includes('node_modules/')) continue;
      reached.add(declaration);
      visit(declaration);
    }
  }
  function visit(node: ts.Node) {
    if (ts.isIdentifier(node)) reach(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, visit);
  }

  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!);
  exported.forEach(reach);
  const lines = [...reached].flatMap((node) => {
    if (!ts.isInterfaceDeclaration(node) && !ts.isClassDeclaration(node)) return print(node);
    const head = node.heritageClauses?.map((clause) => `${node.name!.text} ${print(clause).trim()}`) ?? [];
    return [...head, ...node.members.map((member) => `${node.name!.text}.${print(member)}`)];
  });
  return [...exported.map(({ name }) => `export ${name}`).sort(), ...[...new Set(lines)].sort()];
}
