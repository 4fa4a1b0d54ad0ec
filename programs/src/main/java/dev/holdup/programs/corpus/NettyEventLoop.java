package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Threads await their writes while a handler blocks Netty's event loop. */
final class NettyEventLoop implements Workload {
    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Channel channel;

    private static final class SigningHandler extends ChannelOutboundHandlerAdapter {
        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) throws Exception {
            if (((ByteBuf) message).getBoolean(0)) {
                signMessage();
            }
            super.write(context, message, promise);
        }
    }

    NettyEventLoop() throws Exception {
        new Thread(this::discardInput).start();
        channel = new Bootstrap()
                .group(new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory()))
                .channel(NioSocketChannel.class)
                .handler(new SigningHandler())
                .connect(server.getLocalSocketAddress())
                .sync()
                .channel();
    }

    @Override
    public void handleRequest(boolean isSlow) throws InterruptedException {
        channel.writeAndFlush(Unpooled.copyBoolean(isSlow)).sync().isDone();
    }

    private void discardInput() {
        try (Socket socket = server.accept()) {
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    @SlowMethod
    private static void signMessage() {
        sleepUninterruptibly(DELAY);
    }
}
