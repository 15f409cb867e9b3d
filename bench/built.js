// The `turnkeep` command as the package runs it. In a checkout, bin/turnkeep.js runs the source.
const { main } = await import('../dist/cli/main.js');
await main(process.argv.slice(2));
