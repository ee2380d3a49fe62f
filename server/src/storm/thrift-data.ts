// Thrift's values by field id. Generated JavaScript cannot key a map by a struct, which a topology needs.
import type { TProtocol } from 'thrift';
import Thrift from 'thrift/lib/nodejs/lib/thrift/thrift.js';

const { Type } = Thrift;

/** A value on its way out. */
export interface Typed {
  readonly type: number;
  write(protocol: TProtocol): void;
}

export type Fields = Readonly<Record<number, Typed>>;

/** A struct that was read. Its lists are arrays, and its maps are arrays of [key, value]. */
export type Struct = Readonly<Partial<Record<number, unknown>>>;

export function bool(value: boolean): Typed {
  return { type: Type.BOOL, write: (protocol) => protocol.writeBool(value) };
}

export function i32(value: number): Typed {
  return { type: Type.I32, write: (protocol) => protocol.writeI32(value) };
}

export function string(value: string): Typed {
  return { type: Type.STRING, write: (protocol) => protocol.writeString(value) };
}

export function binary(value: Uint8Array): Typed {
  return { type: Type.STRING, write: (protocol) => protocol.writeBinary(Buffer.from(value)) };
}

export function strings(values: readonly string[]): Typed {
  return list(Type.STRING, values.map(string));
}

export function list(itemType: number, items: readonly Typed[]): Typed {
  return {
    type: Type.LIST,
    write(protocol) {
      protocol.writeListBegin(itemType, items.length);
      for (const item of items) item.write(protocol);
      protocol.writeListEnd();
    },
  };
}

export function map(keyType: number, valueType: number, entries: readonly [Typed, Typed][]): Typed {
  return {
    type: Type.MAP,
    write(protocol) {
      protocol.writeMapBegin(keyType, valueType, entries.length);
      for (const part of entries.flat()) part.write(protocol);
      protocol.writeMapEnd();
    },
  };
}

export function struct(fields: Fields): Typed {
  return {
    type: Type.STRUCT,
    write(protocol) {
      protocol.writeStructBegin('');
      for (const [id, field] of Object.entries(fields)) {
        protocol.writeFieldBegin('', field.type, Number(id));
        field.write(protocol);
        protocol.writeFieldEnd();
      }
      protocol.writeFieldStop();
      protocol.writeStructEnd();
    },
  };
}

export function readStruct(protocol: TProtocol): Struct {
  const fields: Record<number, unknown> = {};
  for (let field = protocol.readFieldBegin(); field.ftype !== Type.STOP; field = protocol.readFieldBegin())
    fields[field.fid] = read(protocol, field.ftype);
  return fields;
}

function read(protocol: TProtocol, type: Thrift.Type): unknown {
  switch (type) {
    case Type.BOOL:
      return protocol.readBool();
    case Type.I32:
      return protocol.readI32();
    case Type.STRING:
      return protocol.readString();
    case Type.STRUCT:
      return readStruct(protocol);
    case Type.LIST: {
      const { etype, size } = protocol.readListBegin();
      return Array.from({ length: size }, () => read(protocol, etype));
    }
    case Type.MAP: {
      const { ktype, vtype, size } = protocol.readMapBegin();
      return Array.from({ length: size }, () => [read(protocol, ktype), read(protocol, vtype)]);
    }
    default:
      return protocol.skip(type);
  }
}
