// Packs the built extension as NAME-VERSION.vsix.
import { createVSIX } from '@vscode/vsce';

await createVSIX({
  // The extension's page in VS Code, which shows only images from the web and follows no relative link.
  readmePath: 'client/README.md',
  dependencies: false,
  allowMissingRepository: true,
});
