// The names under which package.json declares the extension's contributions.

export const LANGUAGE_ID = 'klaim';
export const DEBUG_TYPE = 'klaim';
export const SETTINGS_SECTION = 'klaim';
export const RUN_COMMAND = 'klaim.run';
export const DEBUG_COMMAND = 'klaim.debug';
export const VERIFY_COMMAND = 'klaim.verify';
export const OPTIONS_COMMAND = 'klaim.setOptions';
export const STORM_COMMAND = 'klaim.runOnStorm';
export const DETACH_COMMAND = 'klaim.runOnStormAndDetach';
export const STOP_ON_STORM_COMMAND = 'klaim.stopOnStorm';
export const COUNTEREXAMPLE_COMMAND = 'klaim.openCounterexample';
export const DEBUG_TEST_COMMAND = 'klaim.debugTest';
export const TOPOLOGY_COMMAND = 'klaim.showTopology';
export const TIMELINE_COMMAND = 'klaim.showTimeline';
export const GO_TO_PUT_COMMAND = 'klaim.goToPut';
export const START_FROM_VIEW_COMMAND = 'klaim.startFromView';
export const FAIL_TUPLE_COMMAND = 'klaim.failTuple';
export const CHOOSE_COMMAND = 'klaim.pickChoice';
export const EXAMPLE_COMMAND = 'klaim.openExample';
export const TOPOLOGY_VIEW = 'klaim.topology';
