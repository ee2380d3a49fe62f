// The package's index would bring its servers and WebSockets into the bundle, so three files are imported alone.
declare module 'thrift/lib/nodejs/lib/thrift/binary_protocol.js' {
  export { TBinaryProtocol as default } from 'thrift';
}

declare module 'thrift/lib/nodejs/lib/thrift/framed_transport.js' {
  export { TFramedTransport as default } from 'thrift';
}

declare module 'thrift/lib/nodejs/lib/thrift/thrift.js' {
  export { Thrift as default } from 'thrift';
}
