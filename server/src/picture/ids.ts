// The ids of the picture's elements.

export const componentPart = (index: number): string => `component-${index}`;
export const locationPart = (name: string): string => `location-${encodeURIComponent(name)}`;
export const groupPart = (scope: number): string => `group-${scope}`;
