export interface ConnectOptions {
  /** The server, such as `http://127.0.0.1:7864`. It may end in a path. */
  url: string;
  token: string;
  /** Seconds to wait for each reply, on top of a call's own `wait`. Default 30. */
  timeout?: number;
  /** How many more times to try, where that is safe. Default 5, over about 3 seconds. */
  retries?: number;
}
