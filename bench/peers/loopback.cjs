// Portkey has no option for its address. Preloaded, this keeps it on loopback.
const { Server } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (first, ...rest) {
  const options = { port: first?.port ?? first, host: '127.0.0.1' };
  return listen.call(this, options, ...rest.filter((argument) => typeof argument === 'function'));
};
