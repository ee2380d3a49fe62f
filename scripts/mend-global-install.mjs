// Works round a fault of `npm install --global GIT_URL`. npm prepares its temporary clone with a nested
// install, which inherits --global and so replaces the package's new folder by a link to that clone.
// The package would be unpacked through the link, and deleted with the clone.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
const clone = realpathSync('.');
const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
// `prepare` runs in the nested install, which still needs its link, and again just before packing.
const isAboutToPack = basename(clone).startsWith('git-clone') && !process.env._PACOTE_NO_PREPARE_;

if (isAboutToPack && existsSync(installed) && realpathSync(installed) === clone) {
  unlinkSync(installed);
  mkdirSync(installed);
}
