export default {
  toolGroups: {
    WIRE: (args, { name, claims }) => {
      (globalThis.wireCalls ??= []).push({ name, args, claims });
      return { id: 'W-1' };
    },
  },
};
